package redact

// Next says where to look next. It is no proven cause, and no permission to
// force anything.
type Next string

// The next steps. The last five follow only a fill.
const (
	NextNone        Next = "none"         // nothing is in the way
	NextScroll      Next = "scroll"       // only scrolling is needed
	NextWait        Next = "wait"         // the page is busy, moving or loading
	NextDismiss     Next = "dismiss"      // something covers it
	NextOpen        Next = "open"         // a visible control reveals it
	NextRetarget    Next = "retarget"     // another element is the field
	NextChoose      Next = "choose"       // several usable fields match
	NextClick       Next = "click"        // it is read-only, and a click may unlock it
	NextEarlierStep Next = "earlier_step" // it is disabled
	NextLook        Next = "look"         // nothing observed gives a lead
	NextChangeText  Next = "change_text"  // the text is invalid or too long
	NextPick        Next = "pick"         // a list of suggestions is open
	NextLeave       Next = "leave"        // the app waits for the focus to leave
	NextUseKeys     Next = "use_keys"     // it needs real key presses
	NextRefill      Next = "refill"       // it does not hold the text, and can be filled again
)

// CoverKind says what sort of thing covers a target.
type CoverKind string

// The kinds of cover.
const (
	CoverDialog CoverKind = "dialog" // a dialog, modal or not
	CoverBusy   CoverKind = "busy"   // aria-busy, a progress bar, or an endless animation with nothing to press
	CoverMenu   CoverKind = "menu"   // a menu, list box or tooltip
	CoverBar    CoverKind = "bar"    // fixed or sticky along an edge
	CoverVeil   CoverKind = "veil"   // over most of the viewport, and none of the above
	CoverOther  CoverKind = "other"  // anything else
)

// HiddenBy says what hides a target.
type HiddenBy string

// The things that hide a target.
const (
	HiddenByDetails    HiddenBy = "details"    // a closed details element
	HiddenByTabPanel   HiddenBy = "tab_panel"  // the panel of a tab that is not selected
	HiddenByDisclosure HiddenBy = "disclosure" // a section that a control expands
	HiddenByDialog     HiddenBy = "dialog"     // a closed dialog
	HiddenByPopover    HiddenBy = "popover"    // a closed popover
	HiddenByStyle      HiddenBy = "style"      // its style, and none of the above
)
