package compiled

import (
	"strings"
	"testing"
)

const taggedListing = `p.F STEXT size=2 align=0x0 args=0x0
	0x0000 00000 (/m/p.go:3)	RET
	0x0000 c3 90                                            ..
	rel 0+0 t=R_USEIFACE type:p.T+0
type:.namedata.A.one
two. SRODATA dupok size=1 align=0x1
	0x0000 03                                               .
type:p.T SRODATA size=1 align=0x8
	0x0000 08                                               .
`

func TestANameMaySpanLines(t *testing.T) {
	for _, listing := range []string{taggedListing, strings.ReplaceAll(taggedListing, " align=0x1", "")} {
		symbols, err := parseListing([]byte(listing))
		if err != nil || len(symbols) != 3 || symbols[2].Name != "type:p.T" {
			t.Errorf("%d symbols, %v", len(symbols), err)
		}
	}
}

func TestALineThatIsNotUnderstoodIsAnError(t *testing.T) {
	for known, unknown := range map[string]string{
		"type:p.T SRODATA size=1": "type:p.T rodata, 1 byte",
		"rel 0+0 t=":              "rel 0+0 kind=",
		"rel 0+0":                 "reloc 0+0",
		"0x0000 c3 90":            "0x0000 c390",
		"0x0000 08":               "0x0010 08",
		"00000 (/m/p.go:3)":       "00000 /m/p.go:3",
		taggedListing:             "",
	} {
		if _, err := parseListing([]byte(strings.Replace(taggedListing, known, unknown, 1))); err == nil {
			t.Errorf("%q was passed over", unknown)
		}
	}
}
