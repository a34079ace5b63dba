package check

import "os"

func experiment(m ...method[finding]) []method[finding] {
	if x := os.Getenv("RC_LANE"); x != "" {
		return m[x[0]-'0':][:1]
	}
	return m
}
