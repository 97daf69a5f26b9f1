module github.com/controlprobe/controlprobe

go 1.25.0

require (
	github.com/mafredri/cdp v0.35.0
	golang.org/x/sync v0.19.0
)

require github.com/gorilla/websocket v1.5.3
