package browser_test

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"

	"github.com/berth-hcp/berth/e2e/sandbox"
)

const desktopWidth, desktopHeight, phoneWidth, phoneHeight = 1440, 900, 375, 740

// flaws lists what must be true of every page, and is not.
const flaws = `[
	document.documentElement.scrollWidth > innerWidth && "it scrolls sideways",
	innerWidth > 1000 && document.querySelector("main").getBoundingClientRect().top + scrollY > 200 && "its content is pushed down",
	document.querySelectorAll("h1").length !== 1 && "it has not exactly one h1",
	...[...document.querySelectorAll("[id]")].filter(e => document.getElementById(e.id) !== e).map(e => "two elements are #" + e.id),
	...[...document.querySelectorAll("use")].filter(e => !document.querySelector(e.href.baseVal)).map(e => "there is no " + e.href.baseVal),
	...[...document.querySelectorAll("input:not([type=hidden]), select, textarea")].filter(e => !e.labels.length && !e.ariaLabel).map(e => e.name + " has no label"),
	...[...document.querySelectorAll("a, button:not([aria-hidden])")].filter(e => !e.textContent.trim() && !e.ariaLabel).map(e => e.outerHTML + " has no name"),
].filter(Boolean)`

// prose is all that a page says, folded away or not, but for choices, which may be of any cloud.
const prose = `(main => {
	main.querySelectorAll("option").forEach(e => e.remove());
	const texts = document.createTreeWalker(main, NodeFilter.SHOW_TEXT), all = [];
	while (texts.nextNode()) all.push(texts.currentNode.data);
	return all.join(" ");
})(document.querySelector("main").cloneNode(true))`

// look checks that the page speaks of no other cloud than the tab's, and then how it looks.
func (b *tab) look(name string) {
	b.t.Helper()
	if foreign := b.cloud.foreignWords; foreign != nil {
		for _, words := range foreign.FindAllString(read[string](b, prose), -1) {
			b.t.Errorf("%s on %s says %q", name, b.cloud.name, words)
		}
	}
	b.lookAtList(name)
}

// lookAtList checks a page that may show every cloud at desktop and phone width, and saves pictures of it if asked to.
func (b *tab) lookAtList(name string) {
	b.t.Helper()
	if b.cloud.name != "" {
		name = strings.ToLower(b.cloud.name) + "-" + name
	}
	b.see(banner)
	b.inspect(name, "light", "light")
	if os.Getenv("BERTH_SCREENSHOTS") != "" {
		b.inspect(name, "dark", "dark")
	}
	b.do(chromedp.EmulateViewport(phoneWidth, phoneHeight))
	b.inspect(name, "phone", "light")
	b.do(chromedp.EmulateViewport(desktopWidth, desktopHeight))
}

func (b *tab) inspect(name, variant, scheme string) {
	b.t.Helper()
	b.prefer(scheme)
	for _, flaw := range read[[]string](b, flaws) {
		b.t.Errorf("%s (%s): %s", name, variant, flaw)
	}
	dir := os.Getenv("BERTH_SCREENSHOTS")
	if dir == "" {
		return
	}
	b.do(chromedp.MouseEvent(input.DispatchMouseEventTypeMouseMoved, 0, 0))
	read[bool](b, `scrollTo(0, 0), true`)
	picture, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
	sandbox.Must(b.t, err)
	sandbox.Must(b.t, os.MkdirAll(dir, 0o755))
	sandbox.Must(b.t, os.WriteFile(filepath.Join(dir, name+"-"+variant+".png"), picture, 0o644))
}

// prefer sets the system's colour scheme.
func (b *tab) prefer(scheme string) {
	b.t.Helper()
	call(b, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{
		{Name: "prefers-color-scheme", Value: scheme},
		{Name: "prefers-reduced-motion", Value: "reduce"}, // with no GPU, a spinner costs a core
	}})
}
