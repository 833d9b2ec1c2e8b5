package awscloud

import (
	"fmt"
	"html"
	"net/http"
	"path"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
)

func partition(region string) string {
	switch {
	case strings.HasPrefix(region, "us-gov-"):
		return "aws-us-gov"
	case strings.HasPrefix(region, "cn-"):
		return "aws-cn"
	}
	return "aws"
}

func (who identity) arn(region string) string {
	if who.session != "" {
		return fmt.Sprintf("arn:%s:sts::%s:assumed-role/%s", partition(region), who.account.ID, who.session)
	}
	return fmt.Sprintf("arn:%s:iam::%s:user/berth", partition(region), who.account.ID)
}

func callerIdentity(r *request, who identity) reply {
	return queryResult(r, element("Account", who.account.ID)+element("Arn", who.arn(r.Region))+element("UserId", "AIDA"+who.account.ID))
}

func (c *Cloud) assumeRole(r *request, caller identity) reply {
	role := r.Params.Get("RoleArn")
	parsed, err := arn.Parse(role)
	if err != nil {
		return refuse(http.StatusBadRequest, "ValidationError", role+" is invalid")
	}
	account := c.Account(parsed.AccountID)
	if account == nil || !account.hasRole(role, r.Region) {
		return refuse(http.StatusForbidden, "AccessDenied",
			fmt.Sprintf("User: %s is not authorized to perform: sts:AssumeRole on resource: %s", caller.arn(r.Region), role))
	}
	who := identity{account: account, owner: caller.owner, session: path.Base(parsed.Resource) + "/" + r.Params.Get("RoleSessionName")}
	return queryResult(r, credentialsXML(c.issue(who, true))+"<AssumedRoleUser>"+element("Arn", who.arn(r.Region))+"</AssumedRoleUser>")
}

func (a *Account) hasRole(roleARN, region string) bool {
	return a.ask("HasRole", region, roleARN).Refusal == nil
}

// simulate reports the account's permissions. The caller holds a.mu.
func (a *Account) simulate(r *request) reply {
	source := r.Params.Get("PolicySourceArn")
	if parsed, err := arn.Parse(source); err != nil || parsed.Service != "iam" {
		return refuse(http.StatusBadRequest, "InvalidInput", "Invalid ARN provided in the request: "+source)
	}
	if source != (identity{account: a}).arn(r.Region) && !a.hasRole(source, r.Region) {
		return refuse(http.StatusNotFound, "NoSuchEntity", "The entity "+source+" cannot be found.")
	}
	var results strings.Builder
	for i := 1; ; i++ {
		action := r.Params.Get(fmt.Sprint("ActionNames.member.", i))
		if action == "" {
			return queryResult(r, "<IsTruncated>false</IsTruncated><EvaluationResults>"+results.String()+"</EvaluationResults>")
		}
		fmt.Fprintf(&results, "<member>%s%s%s</member>",
			element("EvalActionName", action), element("EvalResourceName", "*"), element("EvalDecision", a.decide(action)))
	}
}

func credentialsXML(key Key) string {
	return "<Credentials>" + element("AccessKeyId", key.AccessKeyID) + element("SecretAccessKey", key.SecretAccessKey) +
		element("SessionToken", key.SessionToken) + element("Expiration", time.Now().Add(time.Hour).UTC().Format(time.RFC3339)) + "</Credentials>"
}

func element(name, text string) string {
	return fmt.Sprintf("<%s>%s</%[1]s>", name, html.EscapeString(text))
}

func queryResult(r *request, content string) reply {
	return reply{
		Status:  http.StatusOK,
		Headers: map[string]string{"Content-Type": "text/xml"},
		Body:    fmt.Appendf(nil, "<%[1]sResponse><%[1]sResult>%s</%[1]sResult></%[1]sResponse>", r.Action, content),
	}
}
