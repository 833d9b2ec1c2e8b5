package awscloud

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// Inventory lists all that the account holds, sorted, one "<kind> <ID or name>
// [detail]" a line, so that two inventories can be compared. It leaves out what
// is deleted, failed or terminated, and what AWS makes and removes by itself:
// default VPCs, a VPC's default group and main route table, a zone's own NS
// and SOA records. Regions, if given, narrow the regional kinds.
//
// The kinds are vpc, subnet, internet-gateway, dhcp-options, address,
// nat-gateway, route-table, vpc-endpoint, endpoint-service, security-group,
// network-interface, instance, volume, snapshot, classic-load-balancer,
// load-balancer, target-group, hosted-zone, record, role, policy,
// instance-profile, oidc-provider and bucket.
func (a *Account) Inventory(ctx context.Context, regions ...string) ([]string, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	answer := a.ask("Inventory", "", strings.Join(regions, " "))
	if answer.Refusal != nil {
		return nil, fmt.Errorf("list account %s: %s", a.ID, answer.Refusal.Message)
	}
	var lines []string
	err := json.Unmarshal(answer.Body, &lines)
	slices.Sort(lines)
	return lines, err
}

// Counts is the number of Inventory's lines for each kind.
func (a *Account) Counts(ctx context.Context, regions ...string) (map[string]int, error) {
	lines, err := a.Inventory(ctx, regions...)
	counts := map[string]int{}
	for _, line := range lines {
		kind, _, _ := strings.Cut(line, " ")
		counts[kind]++
	}
	return counts, err
}

// ask puts a question that no AWS call answers to mend/inventory.py.
func (a *Account) ask(question, region, argument string) reply {
	return a.cloud.moto.do(motoRequest{Account: a.ID, Service: "sandbox", Action: question, Region: region, Body: []byte(argument)})
}
