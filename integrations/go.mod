module github.com/controlprobe/controlprobe/integrations

go 1.25.0

replace (
	github.com/controlprobe/controlprobe => ../
	github.com/controlprobe/controlprobe/adapters/withchromedp => ../adapters/withchromedp
	github.com/controlprobe/controlprobe/adapters/withplaywright => ../adapters/withplaywright
	github.com/controlprobe/controlprobe/adapters/withrod => ../adapters/withrod
)

require (
	github.com/chromedp/chromedp v0.24.0
	github.com/controlprobe/controlprobe v0.1.0
	github.com/controlprobe/controlprobe/adapters/withchromedp v0.0.0
	github.com/controlprobe/controlprobe/adapters/withplaywright v0.0.0
	github.com/controlprobe/controlprobe/adapters/withrod v0.0.0
	github.com/go-rod/rod v0.116.2
	github.com/google/jsonschema-go v0.4.3
	github.com/mafredri/cdp v0.35.0
	github.com/modelcontextprotocol/go-sdk v1.8.0
	github.com/mxschmitt/playwright-go v0.6401.0
	golang.org/x/sync v0.20.0
)

require (
	github.com/chromedp/cdproto v0.160.1 // indirect
	github.com/deckarep/golang-set/v2 v2.8.0 // indirect
	github.com/go-json-experiment/json v0.0.0-20260213210345-44df1a37e875 // indirect
	github.com/go-stack/stack v1.8.1 // indirect
	github.com/gorilla/websocket v1.5.3 // indirect
	github.com/segmentio/asm v1.1.3 // indirect
	github.com/segmentio/encoding v0.5.4 // indirect
	github.com/yosida95/uritemplate/v3 v3.0.2 // indirect
	github.com/ysmood/fetchup v0.2.3 // indirect
	github.com/ysmood/goob v0.4.0 // indirect
	github.com/ysmood/got v0.40.0 // indirect
	github.com/ysmood/gson v0.7.3 // indirect
	github.com/ysmood/leakless v0.9.0 // indirect
	golang.org/x/oauth2 v0.35.0 // indirect
	golang.org/x/sys v0.41.0 // indirect
	golang.org/x/time v0.15.0 // indirect
)
