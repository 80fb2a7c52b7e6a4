package units

import "testing"

func TestFormats(t *testing.T) {
	for _, test := range [][2]string{
		{Seconds(1.234e-3), "1.23 ms"}, {Seconds(999.7e-6), "1.00 ms"}, {Seconds(-45e-9), "-45.0 ns"}, {Seconds(1200), "1200 s"},
		{Bytes(0), "0 B"}, {Bytes(3 << 19), "1.50 MiB"}, {Ratio(9.999), "10.0×"}, {Ratio(0.0312), "0.0312×"},
	} {
		if test[0] != test[1] {
			t.Errorf("got %s, want %s", test[0], test[1])
		}
	}
}
