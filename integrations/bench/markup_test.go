package bench_test

import (
	"fmt"
	"strings"

	bt "github.com/controlprobe/controlprobe/internal/browsertest"
)

// orders is a page of about that many elements, with labelled inputs spread evenly
// through it. The first is the target.
func orders(elements, inputs int) string {
	const perRow = 10
	var b strings.Builder
	rows := elements / perRow
	b.WriteString("<h1>Orders</h1><table>")
	for row, made := 0, 0; row < rows; row++ {
		last := "<span>none</span>"
		if made*rows < (row+1)*inputs {
			last = fmt.Sprintf(`<input %s type=%s aria-label="Note %d">`, idOf(made), []string{"text", "email", "text", "search"}[made%4], made)
			made++
		}
		fmt.Fprintf(&b, `<tr><td><a href="/order/%d">Order %[1]d</a><td><span>Customer %[1]d</span><td><b>%[1]d.00</b><td>open<td>%s`, row, last)
	}
	return b.String() + "</table>"
}

func idOf(n int) string {
	if n == 0 {
		return "id=target"
	}
	return ""
}

// frameOn is a frame of 5 inputs, none of which is the target.
func frameOn(site string) string {
	return bt.Frame(site, strings.Replace(orders(200, 5), idOf(0), "", 1), "")
}

func twelveFrames() string {
	html := orders(200, 5)
	for i := range 11 {
		site := "a"
		if i%2 == 0 {
			site = fmt.Sprint("site", i)
		}
		html += frameOn(site)
	}
	return html
}

// components is a page of custom elements, each with a shadow root. One in every
// so many holds an input.
func components(n, every int, mode string) string {
	return fmt.Sprintf(`<input id=target><script>
		let made = 0;
		customElements.define('x-card', class extends HTMLElement {
			constructor() {
				super();
				this.attachShadow({mode: '%s'}).innerHTML = '<p><b>Card</b> <slot></slot></p>' + (made++ %% %d ? '' : '<input aria-label=Note>');
			}
		});</script>`, mode, every) + strings.Repeat(`<x-card>Some text</x-card>`, n)
}
