module ringcheck

go 1.26.0

require (
	github.com/dustin/go-humanize v1.1.0
	github.com/klauspost/compress v1.20.5
	golang.org/x/sync v0.25.0
)
