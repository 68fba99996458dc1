package custom

func inTest() { fault() } // want `a fault`
