package safetext

// A Style is a terminal's code for a colour or a weight.
type Style string

// The styles.
const (
	Plain Style = ""
	Bold  Style = "1"
	Faint Style = "2"
	Red   Style = "31"
	Green Style = "32"
	Amber Style = "33"
)

// LineWidth is the most characters that a styled text keeps.
const LineWidth = 400

// Apply makes a text safe for a terminal and cuts it short. With colour, it also styles it.
func (s Style) Apply(text string, colour bool) string {
	text = Terminal(Clip(text, LineWidth))
	if !colour || s == Plain || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}
