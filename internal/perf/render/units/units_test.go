package units

import "testing"

func TestFormats(t *testing.T) {
	for _, test := range [][2]string{
		{Seconds(1.234e-3), "1.23 ms"}, {Seconds(999.7e-6), "1.00 ms"}, {Seconds(-45e-9), "-45.0 ns"}, {Seconds(1200), "1200 s"},
		{Bytes(0), "0 B"}, {Bytes(3 << 19), "1.50 MiB"}, {Ratio(9.999), "10.0×"}, {Ratio(0.0312), "0.0312×"},
		{Value(1500, "p99-ns"), "1.50 µs"}, {Value(2048, "peak-B"), "2.00 KiB"}, {Value(7, "allocs/op"), "7"}, {Value(2.5e-9, "x/op"), "2.5e-09"},
		{Labelled(12.345, "MB/s"), "12.3 MB/s"}, {Labelled(0, "B/op"), "0 B"},
		{Change(0.0412), "+4.1%"}, {Change(-0.9), "-90.0%"}, {Change(8), "+800%"}, {Change(-1e-5), "0.0%"},
	} {
		if test[0] != test[1] {
			t.Errorf("got %s, want %s", test[0], test[1])
		}
	}
}
