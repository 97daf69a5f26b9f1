package redact_test

import (
	"fmt"

	"github.com/controlprobe/controlprobe/redact"
)

func ExampleParsePublic() {
	public, _ := redact.ParsePublic([]byte(`{"version": 1, "stage": "fill", "error": "disabled",
		"nodes": [{"tag": "input", "findings": ["disabled"]}, {"tag": "input", "sensitive": true}]}`))
	fmt.Println(public.Error, len(public.Nodes))

	_, err := redact.ParsePublic([]byte(`{"version": 1, "nodes": [{"tag": "my-secret-tag"}]}`))
	fmt.Println(err)
	// Output:
	// disabled 1
	// redact: invalid public report: line 1, $.nodes[0].tag: not a word from the closed list
}

func ExampleKind() {
	kind := redact.KindCovered
	fmt.Println(kind.Class(), kind.Blocks())
	fmt.Println(kind.Advice())
	// Output:
	// stops_click true
	// Look for a banner, backdrop or loading veil over it.
}

func ExampleOriginOf() {
	fmt.Println(redact.OriginOf("https://ana:pw@shop.example/reset?token=1"))
	// Output: https://shop.example
}
