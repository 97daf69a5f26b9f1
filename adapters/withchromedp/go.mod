module github.com/controlprobe/controlprobe/adapters/withchromedp

go 1.25.0

replace github.com/controlprobe/controlprobe => ../..

require (
	github.com/chromedp/cdproto v0.159.0
	github.com/chromedp/chromedp v0.22.1
	github.com/controlprobe/controlprobe v0.1.0
	github.com/mafredri/cdp v0.35.0
)

require (
	github.com/go-json-experiment/json v0.0.0-20260213210345-44df1a37e875 // indirect
	github.com/gorilla/websocket v1.5.3 // indirect
	golang.org/x/sync v0.19.0 // indirect
)
