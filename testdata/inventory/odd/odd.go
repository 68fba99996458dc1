package odd

import "net/http"

func Markup() {
	for range 3 {
		// </span></pre></script><script>document.title = "ran"</script> &amp;
		resp, err := http.Get("https://example.com/<img/src=x>\x1b[2J")
		if err == nil {
			resp.Body.Close()
			return
		}
	}
}

func NoRetry(urls []string) {
	for _, url := range urls {
		if resp, err := http.Get(url); err == nil {
			resp.Body.Close()
		}
	}
}
