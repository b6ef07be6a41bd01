// World is the stock Tickworld server: a plaza where players walk, talk and trade.
package main

import "github.com/tickworld/tickworld/server"

func main() { server.Main(install) }
