package gotest

import (
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A Redactor hides a side's secrets in text that may be published.
type Redactor struct{ text, names *strings.Replacer }

// A secret is a value, with the name of the variable or flag that has it.
type secret struct{ source, value string }

const (
	// minSecretLength keeps a value such as 1 from blotting out the digits of every message.
	minSecretLength = 4
	// minLengthInName spares BenchmarkInsert/postgres where the password is postgres too. Real tokens are longer.
	minLengthInName = 16
)

// NewRedactor knows the values of Env and of -X, and the credentials in the environment, the flags and some shell commands.
func NewRedactor(o Options, commands ...string) Redactor {
	var credentials []secret
	for _, setting := range slices.Concat(os.Environ(), o.Env) {
		credentials = append(credentials, credentialsOfSetting(setting)...)
	}
	for i, flag := range o.TestFlags {
		if strings.HasPrefix(flag, "-") && !strings.Contains(flag, "=") && i+1 < len(o.TestFlags) && !strings.HasPrefix(o.TestFlags[i+1], "-") {
			flag += "=" + o.TestFlags[i+1]
		}
		credentials = append(credentials, credentialsOfSetting(strings.TrimLeft(flag, "-"))...)
	}
	for _, command := range commands {
		credentials = append(credentials, credentialsOfCommand(command)...)
	}
	var inText, inNames []string
	for _, s := range hideable(slices.Concat(credentials, o.privateValues())) {
		inText = append(inText, s.value, hidden)
	}
	// A name gets the secret's source, since two benchmarks must not end with one name.
	for _, s := range hideable(credentials) {
		inNames = append(inNames, ":"+s.value+"@", ":$"+s.source+"@")
		if len(s.value) >= minLengthInName {
			inNames = append(inNames, s.value, "$"+s.source)
		}
	}
	return Redactor{strings.NewReplacer(inText...), strings.NewReplacer(inNames...)}
}

// Redact hides the secrets in a command line, or in what a build or a benchmark has printed.
func (r Redactor) Redact(text string) string { return r.text.Replace(text) }

// RedactAll is Redact for each word of a command line.
func (r Redactor) RedactAll(words []string) []string {
	shown := make([]string, len(words))
	for i, word := range words {
		shown[i] = r.Redact(word)
	}
	return shown
}

// hideable returns each line of the values by itself, as output is read by the line, and the longest first.
func hideable(secrets []secret) (lines []secret) {
	for _, s := range secrets {
		for line := range strings.Lines(s.value) {
			if line = strings.TrimSpace(line); len(line) >= minSecretLength {
				lines = append(lines, secret{s.source, line})
			}
		}
	}
	slices.SortStableFunc(lines, func(a, b secret) int { return longerFirst(a.value, b.value) })
	return lines
}

// privateValues returns those of Env and of -X, which are secret whatever their names.
func (o Options) privateValues() (secrets []secret) {
	goflags, _ := o.setting("GOFLAGS")
	linked := linkerSettings(slices.Concat(splitGOFLAGS(os.Getenv("GOFLAGS")), splitGOFLAGS(goflags), o.Flags))
	for _, setting := range slices.Concat(o.Env, linked) {
		if key, value, _ := strings.Cut(setting, "="); !isPublic(key, value) {
			secrets = append(secrets, secret{key, strings.Trim(value, `'"`)})
		}
	}
	return secrets
}

// credentialName is a name that says that its value is a secret.
const credentialName = `(?i:[\w.-]*(?:secret[\w.-]*|token|key|passw(?:or)?d|credentials?|dsn|[_-](?:auth|pass|pwd)))`

var (
	credentialVariable = regexp.MustCompile(`^` + credentialName + `$`)
	// credentialWord finds NAME=VALUE, NAME: VALUE and -NAME VALUE, and the value of an Authorization header.
	// It leaves a value such as $TOKEN, which only names one.
	credentialWord = regexp.MustCompile(`(?:(` + credentialName + `)(?:=|: ?)|\B-(` + credentialName + `) +|(?i:(authorization): *\w+ +))` +
		`(?:'([^'$]+)'|"([^"$]+)"|([^\s'"$-][^\s'";&|]*))`)
	// urlPassword finds what stands before a URL's host: a user's password, or a token alone.
	urlPassword = regexp.MustCompile(`://(?:[^/\s:@]*:)?([^/\s@$][^/\s@]*)@`)
)

func credentialsOfSetting(setting string) []secret {
	key, value, _ := strings.Cut(setting, "=")
	secrets := urlPasswords(key, value)
	if credentialVariable.MatchString(key) && !isSwitch(value) {
		secrets = append(secrets, secret{key, value})
	}
	return secrets
}

func credentialsOfCommand(command string) []secret {
	secrets := urlPasswords("PASSWORD", command)
	for _, match := range credentialWord.FindAllStringSubmatch(command, -1) {
		name, value := strings.Join(match[1:4], ""), strings.Join(match[4:], "")
		if !isSwitch(value) {
			secrets = append(secrets, secret{strings.TrimLeft(name, "-"), value})
		}
	}
	return secrets
}

func urlPasswords(source, text string) (secrets []secret) {
	for _, match := range urlPassword.FindAllStringSubmatch(text, -1) {
		secrets = append(secrets, secret{source, match[1]})
	}
	return secrets
}

// isSwitch tells USE_AUTH=true from a secret.
func isSwitch(value string) bool {
	_, err := strconv.ParseBool(value)
	return err == nil
}
