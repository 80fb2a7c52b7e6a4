package gotest

import (
	"cmp"
	"net/url"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
)

var (
	// secretName says that its value is a secret, and doubtfulName only that it may be, as SORT_KEY is not.
	secretName   = regexp.MustCompile(`(?i)secret|(token|(api|access|private)[_-]?key|passw(or)?d|passphrase|credentials?|dsn|authorization|[_.-](auth|pwd)|(^|[_.-])pass)$`)
	doubtfulName = regexp.MustCompile(`(?i)key|token|pass`)

	// namedValue finds NAME=VALUE, NAME: VALUE and -NAME VALUE, where NAME may be a secret's. The VALUE may follow a scheme such as Bearer.
	// It leaves one that starts with $, which only names a variable.
	namedValue = regexp.MustCompile(`(?i)(?:(` + secretWord + `)["']? *[=:] *|\B-+(` + secretWord + `) +)(?:(?:bearer|basic|token) +)?` +
		`(?:'([^'$][^']*)'|"([^"$][^"]*)"|([^-$` + shellSyntax + `][^` + shellSyntax + `]*))`)
	// urlPassword finds what stands before a URL's host: a password, or else a token in place of a user's name.
	urlPassword = regexp.MustCompile(`://[^/\s:@]*:([^/\s"$][^/\s]*)@|https?://([^/\s:@"$]+)@`)
)

const (
	secretWord  = `(?:\w[\w.-]*)?(?:secret|token|key|pass|credential|dsn|auth|pwd)[\w.-]*`
	shellSyntax = "\\s'\"`;&|()<>"
)

// isCredential judges a value by the name of its variable or flag.
func isCredential(name, value string) bool {
	if _, err := strconv.ParseBool(value); err == nil { // as in USE_AUTH=true
		return false
	}
	looksGenerated := len(value) >= minLengthInName && strings.ContainsAny(value, "0123456789") && !filepath.IsAbs(value)
	return secretName.MatchString(name) || doubtfulName.MatchString(name) && looksGenerated
}

// credentialsOfSettings takes settings of the form NAME=VALUE.
func credentialsOfSettings(settings []string) (secrets []secret) {
	for _, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		if isCredential(name, value) {
			secrets = append(secrets, secret{name, value})
		}
		secrets = append(secrets, credentialsInText(name, value)...)
	}
	return secrets
}

// settingsOfFlags joins each flag to its value.
func settingsOfFlags(flags []string) (settings []string) {
	for i, flag := range flags {
		if strings.HasPrefix(flag, "-") && !strings.Contains(flag, "=") && i+1 < len(flags) && !strings.HasPrefix(flags[i+1], "-") {
			flag += "=" + flags[i+1]
		}
		settings = append(settings, strings.TrimLeft(flag, "-"))
	}
	return settings
}

// credentialsInText looks through a shell command, a URL or a connection string.
func credentialsInText(source, text string) (secrets []secret) {
	for _, match := range namedValue.FindAllStringSubmatch(text, -1) {
		if value := cmp.Or(match[3:]...); isCredential(cmp.Or(match[1:3]...), value) {
			secrets = append(secrets, secret{source, value})
		}
	}
	for _, match := range urlPassword.FindAllStringSubmatch(text, -1) {
		password := cmp.Or(match[1:]...)
		secrets = append(secrets, secret{source, password})
		if decoded, err := url.PathUnescape(password); err == nil && decoded != password {
			secrets = append(secrets, secret{source, decoded})
		}
	}
	return secrets
}
