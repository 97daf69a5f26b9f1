package probe

// TargetIn returns the target that options name with [WithTarget], if any. It lets a
// function that takes the options of [ProbeControls] make the quicker calls too.
func TargetIn(options ...Option) (Target, bool) {
	var s settings
	for _, option := range options {
		if option != nil {
			option(&s)
		}
	}
	if s.target == nil {
		return Target{}, false
	}
	return *s.target, true
}
