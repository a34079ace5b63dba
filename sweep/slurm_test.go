package sweep

import "testing"

func TestArrayLimit(t *testing.T) {
	for config, want := range map[string]int{
		"MaxArraySize            = 1001\nMaxJobCount             = 10\n":                       1001,
		"MaxArraySize            = 1001\nSchedulerParameters     = defer,max_array_tasks=50\n": 50,
		"MaxArraySize            = 0\n":                                                        0,
	} {
		if got := arrayLimit(config); got != want {
			t.Errorf("%q: got %d", config, got)
		}
	}
}

func TestSpans(t *testing.T) {
	if got := spans([]int{0, 1, 2, 5, 7, 8}); got != "0-2,5-5,7-8" {
		t.Errorf("got %s", got)
	}
}
