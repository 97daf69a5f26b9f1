package redact

// SensitiveRules say which fields are withheld from all detail and never
// compared. One rule is enough. The probe applies them inside the page, so a
// sensitive field's value is never asked for.
type SensitiveRules struct {
	// InputTypes are the types of input element that are sensitive.
	InputTypes []string `json:"inputTypes"`
	// Tokens are autocomplete tokens, matched in any case and position.
	Tokens []string `json:"tokens"`
	// TokenPrefixes match the start of an autocomplete token in the same way.
	TokenPrefixes []string `json:"tokenPrefixes"`
	// MaskProperty is the CSS property that masks text when it is not "none".
	MaskProperty string `json:"maskProperty"`
}

// Sensitive returns a copy of the rules in force.
func Sensitive() SensitiveRules {
	return SensitiveRules{
		InputTypes:    []string{"password"},
		Tokens:        []string{"current-password", "new-password", "one-time-code"},
		TokenPrefixes: []string{"cc-"},
		MaskProperty:  "-webkit-text-security",
	}
}
