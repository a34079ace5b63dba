//go:build !linux

package main

func kernelLimits() []uint64 { return nil }
