package seen

// Identity tells documents apart. No one part is enough: a javascript: URL keeps
// the loader, document.open keeps the document node too, and node ids start again
// in each process. A part that could not be learnt is zero.
type Identity struct {
	Loader         string
	Document, Root int
}

// Stamp records which document each frame of a tab held.
type Stamp struct {
	// A closure keeps the ids from fmt, even inside a caller's unexported field.
	lookUp func(FrameID) (Identity, bool)
}

// StampOf records the documents of scans. A frame that has not loaded, or whose
// renderer did not answer, is left out.
func StampOf(scans []Scan) Stamp {
	identities := map[FrameID]Identity{}
	for _, s := range scans {
		if s.Identity.Loader != "" && (!s.Initial || s.Identity.Root != 0) {
			identities[s.ID] = s.Identity
		}
	}
	return Stamp{func(frame FrameID) (Identity, bool) { id, ok := identities[frame]; return id, ok }}
}

// StampIn returns the Stamp that is embedded in an epoch.Stamp.
func StampIn(outer interface{ stamp() Stamp }) Stamp { return outer.stamp() }

func (s Stamp) stamp() Stamp { return s }

// IsZero reports whether the stamp records nothing.
func (s Stamp) IsZero() bool { return s.lookUp == nil }

// Knows reports whether the stamp has a record of a frame.
func (s Stamp) Knows(frame FrameID) bool {
	if s.IsZero() {
		return false
	}
	_, known := s.lookUp(frame)
	return known
}

// Refutes reports whether scan is of another document than the stamp's, or is the
// top frame of another tab.
func (s Stamp) Refutes(scan Scan) bool {
	now := scan.Identity
	if s.IsZero() || now.Loader == "" {
		return false
	}
	then, known := s.lookUp(scan.ID)
	if !known {
		return scan.Parent == ""
	}
	differ := func(a, b int) bool { return a != 0 && b != 0 && a != b }
	return then.Loader != now.Loader || differ(then.Document, now.Document) || differ(then.Root, now.Root)
}
