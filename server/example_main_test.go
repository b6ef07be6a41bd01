package server_test

import (
	"os"

	"github.com/tickworld/tickworld/server"
)

func ExampleMain() {
	server.Main(install, server.Default("tick-rate", "30"), server.Client(os.DirFS("web")))
}
