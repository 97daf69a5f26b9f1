package redact

import (
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"strings"
)

// Origin is a frame's scheme, host and port, [Opaque], or empty when the frame
// has no address yet. It is the one string in a report that is not a word,
// and it can be private.
//
// Like a word, it lets nothing else in or out: encoding and printing reduce it
// again, and decoding refuses more than an origin.
type Origin string

// Opaque is the origin of a sandboxed frame, a data: URL or a local file. It is
// spelled as the web platform spells it.
const Opaque Origin = "null"

// ErrNotAnOrigin is the error for text that holds more or less than an origin.
var ErrNotAnOrigin = errors.New("redact: not a bare origin")

// defaultPorts lists the schemes whose hosts are kept.
var defaultPorts = map[string]string{"http": "80", "https": "443", "chrome": "", "chrome-extension": ""}

// hostPattern admits what DNS and IP literals can spell, and so nothing that
// could break a line of text or pass for markup.
var hostPattern = regexp.MustCompile(`^([a-z0-9._-]{1,254}|\[[0-9a-f:.]{2,45}\])(:[0-9]{1,5})?$`)

// authority cuts a URL after its host. Browsers accept paths and queries that
// net/url refuses, such as a lone percent sign.
var authority = regexp.MustCompile(`^[^/]*//[^/?#\\]*`)

// OriginOf reduces a URL to its origin: no credentials, path, query or fragment.
func OriginOf(address string) Origin {
	if address == "" {
		return ""
	}
	address = strings.TrimPrefix(strings.TrimPrefix(address, "blob:"), "filesystem:")
	u, err := url.Parse(authority.FindString(address))
	if err != nil {
		return Opaque
	}
	port, known := defaultPorts[u.Scheme]
	host := strings.TrimSuffix(strings.ToLower(u.Host), ":"+port)
	if !known || !hostPattern.MatchString(host) {
		return Opaque
	}
	return Origin(u.Scheme + "://" + host)
}

// String returns the origin, reduced again.
func (o Origin) String() string { return string(OriginOf(string(o))) }

// Format prints [Origin.String] whatever the verb.
func (o Origin) Format(f fmt.State, verb rune) { format(f, verb, o.String()) }

// MarshalText returns [Origin.String].
func (o Origin) MarshalText() ([]byte, error) { return []byte(o.String()), nil }

// UnmarshalText accepts only what [OriginOf] returns.
func (o *Origin) UnmarshalText(text []byte) error {
	reduced := OriginOf(string(text))
	if string(reduced) != string(text) {
		return ErrNotAnOrigin
	}
	*o = reduced
	return nil
}
