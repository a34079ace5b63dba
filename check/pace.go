package check

// A pace says how much work a method may have done when the race's clock shows now.

// headStart is the work that a diagram search does alone. It settles most small questions
// before another method could be set up.
const headStart = 3e6

// steady is the pace of the method that is expected to win.
func steady(now int64) int64 { return now }

// longOdds is the work that a steady method does for each unit of an outsider's. Two outsiders
// then waste a fifth of a long job, and hold it up only if they use under an eighth of its cores.
const longOdds = 8

// outsider returns the pace of a method that wins early or seldom. It waits for start, keeps up
// for a sprint of so much work, and then falls back to a small share.
func outsider(start, sprint int64) func(now int64) int64 {
	return func(now int64) int64 { return max(0, min(now-start, sprint+now/longOdds)) }
}

// leading returns the pace of a method that is likelier to win than a steady one. It waits for
// start, keeps up for a sprint, and then goes so much faster that the other is the outsider.
func leading(start, sprint int64) func(now int64) int64 {
	return func(now int64) int64 { return max(0, now-start) + longOdds*max(0, now-start-sprint) }
}
