package main

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/algolab/algolab/internal/cli/command"
	"github.com/algolab/algolab/internal/perf/render/flame"
)

// listen takes HOST:PORT, :PORT or PORT. With no host it stays on loopback,
// since pprof's interface shows source files.
func listen(address string) (net.Listener, error) {
	if !strings.Contains(address, ":") {
		address = ":" + address
	}
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, command.Usagef("-http: %w", err)
	}
	return net.Listen("tcp", net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port))
}

func serve(ctx context.Context, listener net.Listener, graph flame.Graph) error {
	handler, err := graph.Handler()
	if err != nil {
		return err
	}
	server := &http.Server{Handler: handler, ReadHeaderTimeout: time.Minute}
	context.AfterFunc(ctx, func() { server.Close() })
	fmt.Fprintf(os.Stderr, "serving http://%s/flamegraph until Ctrl-C\n", listener.Addr())
	err = server.Serve(listener)
	return cmp.Or(ctx.Err(), err)
}
