package main

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

func TestProgressFitsTheTerminal(t *testing.T) {
	g := NewWithT(t)
	var meter progressMeter
	g.Expect(meter.line(time.Second, 20)).To(Equal("1.0 s  waiting for "))
	meter.update(3, 40)
	g.Expect(meter.line(time.Second, 80)).To(Equal("1.0 s  3 of 40 scenarios"))
	g.Expect(meter.line(time.Second, 0)).To(Equal("1.0 s  3 of 40 scenarios"))
}
