# shellcheck shell=bash
# The faults that scripts/causes.sh plants. A cause must be of the right kind, and name the
# right function or variable. If that lies away from the edit, it must name the edit too.

copy encoding/hex
insert hex.go 'func toChar(b byte) byte {' 'if Verbose { Trace(int(b)); Trace(0) }'
expect Dump/256 'toChar is no longer inlined*exceeds budget*'

copy text/tabwriter
insert tabwriter.go 'handlePanic(err *error, op string) {' 'if Verbose { Observe(err) }'
expect Table/10x10/reuse "err in (?Writer).Write now escapes* $edit:*"

copy encoding/base32
replace base32.go 'copy(e.encode[:], encoder)' 'e.encode = []byte(encoder)'
replace base32.go '[32]byte ' '[]byte '
expect Encode "(?Encoding).Encode now has a bounds check* $edit:*"

copy text/tabwriter
insert tabwriter.go 'updateWidth() {' 'Verbose = !utf8.Valid(b.buf)'
expect Table/10x10/reuse "*more statements* ${edit}[ :]*"

copy text/tabwriter
insert tabwriter.go 'terminateCell(htab bool) int {' 'if Trace != nil { Trace(b.cell.size) }'
expect Table/10x10/new '(?Writer).terminateCell is no longer inlined*exceeds budget*'

copy encoding/base32
insert base32.go 'var dbuf [8]byte' 'if Verbose { Observe(&dbuf) }'
expect Decode "dbuf in (?Encoding).decode now escapes* $edit:*"

copy encoding/hex
replace hex.go 'hextable        =' 'digits ='
replace hex.go '// EncodedLen returns' $'var hextable = digits\n\n// EncodedLen returns'
expect Encode/256 "Encode now has a bounds check* $edit:*"

copy encoding/pem
replace pem.go 'pemLineLength = 64' 'pemLineLength = 16'
expect Encode "(?lineBreaker).Write *more statements* $edit:*"

copy encoding/csv
replace reader.go 'func lengthNL(' $'//go:noinline\nfunc lengthNL('
expect Read 'lengthNL is no longer inlined*go:noinline*'

copy encoding/hex
insert hex.go 'func Decode(dst, src []byte) (int, error) {' 'if Verbose { Observe(&src[0]) }'
expect DecodeString/256 "*in DecodeString now escapes* $edit:*"

copy mime/quotedprintable
replace writer.go 'const upperhex' 'var upperhex'
expect Writer "(?Writer).encode now has a bounds check* $edit:*"

copy container/heap
insert heap.go 'up(h, h.Len()-1)' 'down(h, 0, h.Len())'
expect Dup "*more statements* ${edit}[ :]*"

copy mime/quotedprintable
insert writer.go 'func isWhitespace(b byte) bool {' 'if Verbose { defer Trace(0) }'
expect Writer 'isWhitespace is no longer inlined*defer*'

copy html
insert escape.go '(dst1, src1 int) {' 'if Verbose { Observe(&src) }'
expect Unescape "src in unescapeEntity now escapes* $edit:*"

copy encoding/hex
replace hex.go 'reverseHexTable[q]' 'reverseHexTable[int(q)+Offset]'
expect Decode/256 "Decode now has a bounds check at $edit:*"

copy html
replace escape.go "strings.IndexByte(s[src:], '&')" "strings.IndexFunc(s[src:], func(r rune) bool { return r == '&' })"
expect UnescapeSparse "*more statements* ${edit}[ :]*"

copy encoding/csv
insert reader.go 'func validDelim(r rune) bool {' 'if Trace != nil { Trace(int(r)) }'
expect ReadReuseRecord 'validDelim is no longer inlined*exceeds budget*'

copy encoding/csv
insert reader.go 'pos := position{line: r.numLine, col: 1}' 'if Verbose { Observe(&pos) }'
expect ReadLargeFields "pos in (?Reader).readRecord now escapes* $edit:*"

copy encoding/base32
replace base32.go '[256]uint8 ' '[128]uint8 '
expect DecodeString "(?Encoding).decode now has a bounds check* $edit:*"

copy mime/quotedprintable
replace writer.go "b >= '!' && b <= '~'" "b >= 'n' && b <= '~'"
expect Writer "*more statements* ${edit}[ :]*"

copy text/tabwriter
insert tabwriter.go 'type cell struct {' 'history [96]int'
expect Table/10x10/reuse "size: cell grew from 24 to 792 bytes ($edit)*" by_clock

copy encoding/hex
replace hex.go $'dst := make([]byte, DecodedLen(len(s)))\n\tn, err := Decode(dst, []byte(s))' \
  $'var dst []byte; for range len(s) / 2 { dst = append(dst, 0) }\n\tn, err := Decode(dst, []byte(s))'
expect DecodeString/16384 "allocation: *$edit, where append grows a slice*" by_clock

copy encoding/hex
insert hex.go 'func Encode(dst, src []byte) int {' 'for range len(src) { Guard.Lock(); Guard.Unlock() }'
printf 'package hex\n\nimport "sync"\n\nvar Guard sync.RWMutex\n' >guard.go
expect Encode/256 "lock: *$edit*" by_clock

copy encoding/base32
insert base32.go 'func (enc *Encoding) Encode(dst, src []byte) {' 'for range 200 { Parent() }'
printf 'package base32\n\nimport "os"\n\nvar Parent = os.Getwd\n' >parent.go
expect Encode "syscall: *$edit*" by_clock

copy encoding/pem
insert pem.go 'func Encode(out io.Writer, b *Block) error {' 'time.Sleep(time.Millisecond)'
sed -i.old 's|^import ($|import ("time"|' pem.go && rm pem.go.old
expect Encode "wait: *$edit sleeps*" by_clock

copy encoding/hex
insert hex.go 'func Encode(dst, src []byte) int {' 'done := make(chan byte); go func() { done <- deep(200) }(); <-done'
printf 'package hex\n\n//go:noinline\nfunc deep(n int) byte { var room [256]byte; if room[n] = 1; n > 0 { room[0] = deep(n - 1) }; return room[n/2] }\n' >deep.go
expect Encode/256 "stack: *$edit*" by_clock

copy encoding/csv
printf 'package csv\n\ntype seen struct {\n\tat, by int\n}\n\nvar History = make([]seen, 1<<21)\n' >history.go
keep_as_old
replace history.go 'at, by int' 'at, by *int'
expect ReadLargeFields "collector: *seen now holds a pointer ($edit)*" by_clock

copy encoding/hex
mkdir digit && printf 'package digit\n\nvar Trace func(byte)\n\nfunc Of(b byte) byte {\n\treturn "0123456789abcdef"[b&15]\n}\n' >digit/digit.go
replace hex.go 'hextable[v>>4]' 'digit.Of(v >> 4)'
replace hex.go 'import (' 'import ("example.com/hex/digit"'
keep_as_old
insert digit/digit.go 'func Of(b byte) byte {' 'if Trace != nil { Trace(b); Trace(0) }'
expect Encode/256 'inlining: Of is no longer inlined*exceeds budget*' by_clock

copy encoding/hex
printf 'package hex\n\nvar high = [256]byte{1}\nvar low = [256]byte{1}\n' >tables.go
replace hex.go 'hextable[v>>4]' 'high[v]'
replace hex.go 'hextable[v&0x0f]' 'low[v]'
keep_as_old
replace tables.go 'low = [256]byte{1}' 'low = make([]byte, 256)'
replace tables.go 'high = [256]byte{1}' 'high = make([]byte, 256)'
expect Encode/256 'Encode now has a bounds check* tables.go:*'

copy encoding/hex
printf 'package hex\n\ntype digits struct{}\n\nfunc (digits) of(b byte) byte { return hextable[b&15] }\n\nvar table digits\n' >digits.go
replace hex.go 'hextable[v>>4]' 'table.of(v >> 4)'
keep_as_old
replace digits.go 'var table digits' 'var table interface{ of(byte) byte } = digits{}'
expect Encode/256 "inlining: *through an interface* $edit:*" by_clock
