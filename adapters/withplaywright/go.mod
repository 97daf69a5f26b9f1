module github.com/controlprobe/controlprobe/adapters/withplaywright

go 1.25.0

replace github.com/controlprobe/controlprobe => ../..

require (
	github.com/controlprobe/controlprobe v0.1.0
	github.com/mafredri/cdp v0.35.0
	github.com/mxschmitt/playwright-go v0.6201.1
)

require (
	github.com/deckarep/golang-set/v2 v2.8.0 // indirect
	github.com/go-stack/stack v1.8.1 // indirect
	github.com/gorilla/websocket v1.5.3 // indirect
	golang.org/x/sync v0.19.0 // indirect
)
