package page

import (
	"reflect"
	"testing"

	"github.com/controlprobe/controlprobe/redact"
)

func TestTheScriptsApplyThePublishedRules(t *testing.T) {
	applied := redact.SensitiveRules{InputTypes: library.List("SENSITIVE_TYPES"), Tokens: library.List("SENSITIVE_TOKENS"),
		TokenPrefixes: library.List("SENSITIVE_PREFIXES"), MaskProperty: library.List("MASK_PROPERTIES")[0]}
	if !reflect.DeepEqual(applied, redact.Sensitive()) {
		t.Errorf("the scripts apply %+v", applied)
	}
}
