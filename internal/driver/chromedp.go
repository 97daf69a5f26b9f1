package driver

import (
	"context"
	"reflect"
	"sync"

	"github.com/controlprobe/controlprobe/internal/page"
)

// GuardChromedp keeps a *chromedp.Target from taking the library's isolated world for the
// page's own, after which chromedp.Poll would not see the page's variables. It does
// nothing to any other value, and nothing the second time.
//
// chromedp runs a target's listeners on each event before it acts on it, so hideWorld
// goes at the head of that list, for the life of the target. The list is private: the
// public way to it needs chromedp's context, which bridge.New is not given, and appends,
// so that an earlier listener could be reading the event on another goroutine.
func GuardChromedp(target any) {
	v := reflect.Indirect(reflect.ValueOf(target))
	if v.Kind() != reflect.Struct || v.Type().PkgPath() != "github.com/chromedp/chromedp" || !v.CanAddr() {
		return
	}
	mu, list := private[sync.Mutex](v, "listenersMu"), v.FieldByName("listeners")
	if mu == nil || list.Kind() != reflect.Slice || list.Type().Elem().Kind() != reflect.Struct {
		return
	}
	guard := reflect.MakeSlice(list.Type(), 1, 1)
	ctx, fn := private[context.Context](guard.Index(0), "ctx"), private[func(any)](guard.Index(0), "fn")
	if ctx == nil || fn == nil {
		return
	}
	*ctx, *fn = guarding, hideWorld

	mu.Lock()
	defer mu.Unlock()
	list = reflect.NewAt(list.Type(), list.Addr().UnsafePointer()).Elem()
	if list.Len() == 0 || *private[context.Context](list.Index(0), "ctx") != guarding {
		list.Set(reflect.AppendSlice(guard, list))
	}
}

// guarding is the context of the guard's listener, by which it is recognized.
var guarding context.Context = &struct{ context.Context }{context.Background()}

// private returns an unexported field, or nil if the struct has none of that name and type.
func private[T any](of reflect.Value, name string) *T {
	field := of.FieldByName(name)
	if !field.IsValid() || field.Type() != reflect.TypeFor[T]() {
		return nil
	}
	return (*T)(field.Addr().UnsafePointer())
}

// hideWorld is a chromedp listener that takes the frame id out of the event that announces
// the library's world. chromedp keeps each frame's newest context, and skips one with no frame.
func hideWorld(event any) {
	v := reflect.Indirect(reflect.ValueOf(event))
	if v.Kind() != reflect.Struct || v.Type().Name() != "EventExecutionContextCreated" {
		return
	}
	world := reflect.Indirect(v.FieldByName("Context"))
	if world.Kind() != reflect.Struct || world.FieldByName("Name").String() != page.WorldName {
		return
	}
	if data := world.FieldByName("AuxData"); data.CanSet() && data.Kind() == reflect.Slice {
		data.SetBytes([]byte(`{"isDefault":false,"type":"isolated"}`))
	}
}
