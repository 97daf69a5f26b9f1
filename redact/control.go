package redact

// ControlKind says what sort of control a line of a form's outline stands for.
type ControlKind string

// The kinds of control.
const (
	ControlText          ControlKind = "text"           // one line of plain text
	ControlSearch        ControlKind = "search"         // a search box
	ControlEmail         ControlKind = "email"          // an email address
	ControlURL           ControlKind = "url"            // a web address
	ControlTel           ControlKind = "tel"            // a telephone number
	ControlNumber        ControlKind = "number"         // a number
	ControlDate          ControlKind = "date"           // a day
	ControlTime          ControlKind = "time"           // a time of day
	ControlDatetimeLocal ControlKind = "datetime-local" // a day and a time
	ControlMonth         ControlKind = "month"          // a month of a year
	ControlWeek          ControlKind = "week"           // a week of a year
	ControlTextarea      ControlKind = "textarea"       // several lines of plain text
	ControlEditor        ControlKind = "editor"         // a rich text or code editor
	ControlSelect        ControlKind = "select"         // a select element
	ControlCombobox      ControlKind = "combobox"       // a field with a pop-up list
	ControlListbox       ControlKind = "listbox"        // a list of options
	ControlCheckbox      ControlKind = "checkbox"       // a box to tick
	ControlRadio         ControlKind = "radio"          // one choice of a group
	ControlSwitch        ControlKind = "switch"         // on or off
	ControlSlider        ControlKind = "slider"         // a value in a range
	ControlColor         ControlKind = "color"          // a colour picker
	ControlFile          ControlKind = "file"           // a file picker
	ControlButton        ControlKind = "button"         // a button that neither sends nor resets a form
	ControlSubmit        ControlKind = "submit"         // a button that sends its form
	ControlReset         ControlKind = "reset"          // a button that resets its form
	ControlSensitive     ControlKind = "sensitive"      // a field that is withheld from all detail
	ControlOther         ControlKind = "other"          // anything else
)
