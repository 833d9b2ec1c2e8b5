package aws

import "testing"

func TestDocumentsAreComparedByWhatTheySay(t *testing.T) {
	t.Parallel()
	ours := document(allow("s3: GetObject PutObject").on("a", "b").when(condition{"Bool": {"secure": true}}))
	const rest = `"Effect": "Allow", "Condition": {"Bool": {"secure": ["true"]}}`
	for text, want := range map[string]bool{
		`{"Statement": {"Sid": "x", "Action": ["S3:putobject", "s3:GetObject"], "Resource": ["b", "a"], ` + rest + `}}`: true,
		`{"Statement": [{"Action": "s3:GetObject", "Resource": ["a", "b"], ` + rest + `},
			{"Action": "s3:PutObject", "Resource": ["a", "b", "a"], ` + rest + `}]}`: true,
		`{"Statement": {"Action": ["s3:PutObject", "s3:GetObject"], "Resource": ["a", "b"], "Effect": "Allow"}}`: false,
		`{"Statement": {"Action": ["s3:PutObject", "s3:GetObject"], "Resource": ["a", "B"], ` + rest + `}}`:      false,
		`{"Statement": [{"Action": ["s3:PutObject", "s3:GetObject"], "Resource": ["a", "b"], ` + rest + `},
			{"Effect": "Allow", "NotAction": "iam:*", "Resource": "*"}]}`: false,
		``: false,
	} {
		if sameDocument(ours, text) != want {
			t.Errorf("want %t for %s", want, text)
		}
	}
}
