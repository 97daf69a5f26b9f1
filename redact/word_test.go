package redact_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"strings"
	"testing"

	"github.com/controlprobe/controlprobe/redact"
)

func TestPageWordsAreReduced(t *testing.T) {
	for _, c := range []struct {
		got  fmt.Stringer
		want string
	}{
		{redact.TagOf("input"), "input"},
		{redact.TagOf("my-secret"), "custom"},
		{redact.TagOf("secret"), "other"},
		{redact.TagOf(""), "other"},
		{redact.RoleOf("searchbox"), "searchbox"},
		{redact.RoleOf("textbox secret"), "other"},
		{redact.InputTypeOf("datetime-local"), "datetime-local"},
		{redact.InputTypeOf("TEXT"), "other"},
		{redact.DisplayOf("-webkit-box"), "other"},
		{redact.VisibilityOf("collapse"), "collapse"},
	} {
		if c.got.String() != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestForcedTextNeverGetsOut(t *testing.T) {
	for _, forced := range []any{redact.Tag("secret"), redact.Kind("secret"), redact.Origin("https://user:secret@a.example/secret")} {
		var out bytes.Buffer
		for _, verb := range []string{"%s", "%v", "%+v", "%#v", "%q", "%d"} {
			fmt.Fprintf(&out, verb, struct{ Field any }{forced})
		}
		data, err := json.Marshal(forced)
		fmt.Fprint(&out, string(data), err)
		slog.New(slog.NewTextHandler(&out, nil)).Info("", "word", forced)
		slog.New(slog.NewJSONHandler(&out, nil)).Info("", "word", forced)
		if strings.Contains(out.String(), "secret") {
			t.Errorf("%T leaks: %s", forced, &out)
		}
	}
}

func TestDecodingRefusesOtherText(t *testing.T) {
	var into struct {
		Tag    redact.Tag
		Kind   redact.Kind
		Origin redact.Origin
	}
	for input, want := range map[string]error{
		`{"Tag": "input", "Kind": "covered", "Origin": "https://a.example"}`: nil,
		`{"Tag": "Input"}`:                      redact.ErrNotAWord,
		`{"Kind": "secret"}`:                    redact.ErrNotAWord,
		`{"Origin": "https://a.example/token"}`: redact.ErrNotAnOrigin,
	} {
		if err := json.Unmarshal([]byte(input), &into); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", input, err, want)
		}
	}
}

func TestEveryWayInAndOutOfAWord(t *testing.T) {
	words := redact.State("").Words()
	if got := fmt.Sprint(words); got != "[available empty truncated unavailable]" {
		t.Errorf("got %s", got)
	}
	if words[0] = "secret"; words[0].Valid() || !redact.StateAvailable.Valid() {
		t.Error("a caller changed the list")
	}
	for state, want := range map[redact.State]string{
		"empty":  `true "empty" "empty" <nil>, read "empty" <nil>`,
		"":       `false "" "" <nil>, read "" ` + redact.ErrNotAWord.Error(),
		"secret": fmt.Sprintf(`false "invalid" "" %v, read "" %[1]v`, redact.ErrNotAWord),
	} {
		var read redact.State
		text, marshalErr := state.MarshalText()
		err := read.UnmarshalText([]byte(state))
		if got := fmt.Sprintf("%t %q %q %v, read %q %v", state.Valid(), state, text, marshalErr, read, err); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestTheWordsThatOtherProgramsRelyOn(t *testing.T) {
	for want, words := range map[string]any{
		"[disabled readonly not_editable not_rendered invisible inert behind_modal covered no_pointer_events zero_size " +
			"offscreen facing_away format_constrained custom_editor aria_disabled aria_hidden transparent moving " +
			"partly_covered covered_until_scrolled]": redact.Kind("").Words(),
		"[none scroll wait dismiss open retarget choose click earlier_step look change_text pick leave use_keys refill]": redact.Next("").Words(),
		"[dialog busy menu bar veil other]":                                                     redact.CoverKind("").Words(),
		"[details tab_panel disclosure dialog popover style]":                                   redact.HiddenBy("").Words(),
		"[landed doubtful unverified failed]":                                                   redact.Verdict("").Words(),
		"[invalid choice_pending not_committed submit_disabled several_matches unusable_field]": redact.Sign("").Words(),
		"[value_missing type_mismatch pattern_mismatch too_long too_short range_underflow range_overflow step_mismatch " +
			"bad_input custom_error aria_invalid]": redact.Validity("").Words(),
		"[equal empty filled whitespace_differs case_differs cut_short reformatted altered at_end at_start contained " +
			"different unreadable]": redact.Match("").Words(),
		"[text search email url tel number date time datetime-local month week textarea editor select combobox listbox " +
			"checkbox radio switch slider color file button submit reset sensitive other]": redact.ControlKind("").Words(),
	} {
		if got := fmt.Sprint(words); got != want {
			t.Errorf("%T: got %s, want %s", words, got, want)
		}
	}
}

func TestEveryKindHasAClassAndAdvice(t *testing.T) {
	blocking := 0
	for _, kind := range redact.Kind("").Words() {
		if !kind.Class().Valid() || !strings.HasSuffix(kind.Advice(), ".") {
			t.Errorf("%s: class %q, advice %q", kind, kind.Class(), kind.Advice())
		}
		if kind.Blocks() {
			blocking++
		}
	}
	if blocking != 12 {
		t.Errorf("%d kinds block, want 12", blocking)
	}
}

func TestOriginOf(t *testing.T) {
	for address, want := range map[string]redact.Origin{
		"":                                         "",
		"https://Shop.Example/cart?id=1#top":       "https://shop.example",
		"https://user:p%40ss@shop.example:443/x":   "https://shop.example",
		"http://shop.example:8080/100%":            "http://shop.example:8080",
		"http://shop.example:80?next=//b.example":  "http://shop.example",
		"http://[::1]:9222/json":                   "http://[::1]:9222",
		"blob:https://shop.example/1b2c":           "https://shop.example",
		"chrome-extension://abcdefgh/popup.html":   "chrome-extension://abcdefgh",
		"null":                                     redact.Opaque,
		"about:srcdoc":                             redact.Opaque,
		"blob:null/1b2c":                           redact.Opaque,
		"data:text/html,https://secret.example":    redact.Opaque,
		"javascript:'https://secret.example'":      redact.Opaque,
		"file:///home/someone/tax.html":            redact.Opaque,
		"secret-app://token":                       redact.Opaque,
		"https://a.example\nframe 1: no fields":    redact.Opaque,
		"https://" + strings.Repeat("a", 300) + "": redact.Opaque,
	} {
		if got := redact.OriginOf(address); got != want || redact.OriginOf(string(got)) != got {
			t.Errorf("%q: got %q, want %q", address, string(got), want)
		}
	}
}
