package browser_test

import (
	"context"
	"os"
	"slices"
	"sync"

	"github.com/chromedp/chromedp"

	"github.com/berth-hcp/berth/e2e/sandbox/tools"
)

var stopChromium = func() {}

// startChromium starts the browser that all tests share. It can reach nothing but loopback.
var startChromium = sync.OnceValues(func() (context.Context, error) {
	path, err := tools.Chromium()
	if err != nil {
		return nil, err
	}
	options := slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true), chromedp.Flag("hide-scrollbars", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1"),
	})
	allocator, stop := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeBrowser := chromedp.NewContext(allocator)
	stopChromium = func() { closeBrowser(); stop() }
	return ctx, chromedp.Do(ctx)
})
