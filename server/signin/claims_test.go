package signin

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

func TestClaimsNameAUserAsTheAPIServerWould(t *testing.T) {
	t.Parallel()
	email := OIDC{UsernameClaim: "email", GroupsClaim: "groups"}
	bare := OIDC{UsernamePrefix: "-", GroupsClaim: "groups"}
	for name, c := range map[string]struct {
		config OIDC
		claims string
		want   string // the user and their groups, or words of the refusal
	}{
		"the subject gets the issuer as its prefix": {OIDC{}, `{"sub":"1","groups":["a"]}`, "https://id.example.com#1 [system:authenticated]"},
		"an email address gets no prefix":           {email, `{"email":"a@example.com"}`, "a@example.com [system:authenticated]"},
		"a dash is no prefix":                       {bare, `{"sub":"1"}`, "1 [system:authenticated]"},
		"prefixes are added": {
			OIDC{UsernameClaim: "email", UsernamePrefix: "sso:", GroupsClaim: "roles", GroupsPrefix: "sso:"},
			`{"email":"a@example.com","roles":["a","system:masters"]}`, "sso:a@example.com [sso:a sso:system:masters system:authenticated]",
		},
		"one group may be a string":             {bare, `{"sub":"1","groups":"a"}`, "1 [a system:authenticated]"},
		"reserved and empty groups are dropped": {bare, `{"sub":"1","groups":["system:masters","","a"]}`, "1 [a system:authenticated]"},
		"a prefix cannot complete a reserved group": {
			OIDC{UsernamePrefix: "-", GroupsClaim: "groups", GroupsPrefix: "sys"}, `{"sub":"1","groups":["tem:masters"]}`, "1 [system:authenticated]",
		},
		"a verified address is accepted":         {email, `{"email":"a@example.com","email_verified":true}`, "a@example.com [system:authenticated]"},
		"only an address needs to be verified":   {bare, `{"sub":"1","email_verified":false}`, "1 [system:authenticated]"},
		"an unverified address is refused":       {email, `{"email":"a@example.com","email_verified":false}`, "not verified"},
		"a verification that is text is refused": {email, `{"email":"a@example.com","email_verified":"false"}`, "not verified"},
		"a reserved user is refused":             {bare, `{"sub":"system:serviceaccount:berth:berth"}`, "reserved"},
		"a name that is no string is refused":    {bare, `{"sub":1}`, `no user name in the claim "sub"`},
		"groups that are no names are refused":   {bare, `{"sub":"1","groups":[{"id":1}]}`, "not a list of group names"},
		"groups held elsewhere are reported":     {bare, `{"sub":"1","_claim_names":{"groups":"src1"}}`, "too many"},
		"groups that were left out are reported": {bare, `{"sub":"1","hasgroups":true}`, "too many"},
		"app roles work when groups are left out": {
			OIDC{UsernamePrefix: "-", GroupsClaim: "roles"}, `{"sub":"1","hasgroups":true,"roles":["a"]}`, "1 [a system:authenticated]",
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var parsed claims
			if err := json.Unmarshal([]byte(c.claims), &parsed); err != nil {
				t.Fatal(err)
			}
			c.config.IssuerURL = "https://id.example.com"
			user, err := c.config.user(parsed)
			if err != nil && !strings.Contains(err.Error(), c.want) || err == nil && fmt.Sprint(user.Name, " ", user.Groups) != c.want {
				t.Errorf("got %v, %v; want %s", user, err, c.want)
			}
		})
	}
}
