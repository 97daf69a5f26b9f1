module github.com/controlprobe/controlprobe/adapters/withrod

go 1.25.0

replace github.com/controlprobe/controlprobe => ../..

require (
	github.com/controlprobe/controlprobe v0.1.0
	github.com/go-rod/rod v0.113.0
	github.com/mafredri/cdp v0.35.0
)

require (
	github.com/gorilla/websocket v1.5.3 // indirect
	github.com/ysmood/fetchup v0.2.3 // indirect
	github.com/ysmood/goob v0.4.0 // indirect
	github.com/ysmood/got v0.34.1 // indirect
	github.com/ysmood/gson v0.7.3 // indirect
	github.com/ysmood/leakless v0.8.0 // indirect
	golang.org/x/sync v0.19.0 // indirect
)
