package awscloud_test

import (
	"fmt"
	"path"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/route53/types"
)

func TestHostedZones(t *testing.T) {
	cases{
		"a VPC makes a zone private, once": func(s *site) {
			vpc := s.vpc()
			zone := must(s.privateZone("Wren.Example.com", "one", vpc)).HostedZone
			s.want([]any{*zone.Name, zone.Config.PrivateZone}, []any{"wren.example.com.", true})
			s.want(*must(s.dns.GetHostedZone(s.ctx, &route53.GetHostedZoneInput{Id: zone.Id})).VPCs[0].VPCId, *vpc)
			s.want(code(s.privateZone("other.example.com", "one", vpc)), "HostedZoneAlreadyExists")
			s.want(code(s.privateZone("wren.example.com", "two", vpc)), "ConflictingDomainExists")
			s.want(code(s.privateZone("wren.example.com", "three", new("vpc-0123"))), "InvalidVPCId")
			for region, n := range map[types.VPCRegion]int{"us-east-1": 1, "us-east-2": 0} {
				s.want(len(must(s.dns.ListHostedZonesByVPC(s.ctx, &route53.ListHostedZonesByVPCInput{VPCId: vpc, VPCRegion: region})).HostedZoneSummaries), n)
			}
		},
		"a listing by name starts at the name and goes on": func(s *site) {
			for _, name := range []string{"example.org", "b.example.com", "example.com"} {
				s.publicZone(name)
			}
			out := must(s.dns.ListHostedZonesByName(s.ctx, &route53.ListHostedZonesByNameInput{DNSName: new("a.example.com"), MaxItems: new(int32(1))}))
			s.want([]string{*out.HostedZones[0].Name, *out.NextDNSName}, []string{"b.example.com.", "example.org."})
		},
		"a delegation blocks deleting": func(s *site) {
			zone := s.publicZone("example.com")
			remove := func() string { return code(s.dns.DeleteHostedZone(s.ctx, &route53.DeleteHostedZoneInput{Id: zone})) }
			s.want(s.change(zone, "CREATE", "wren.example.com", "NS", "ns.example.org."), "")
			s.want(remove(), "HostedZoneNotEmpty")
			s.want(s.change(zone, "DELETE", "wren.example.com", "NS", "ns.example.org.")+remove(), "")
			s.want(remove(), "NoSuchHostedZone")
		},
		"tags change ten at a time": func(s *site) {
			zone := s.publicZone("example.com")
			in := &route53.ChangeTagsForResourceInput{ResourceType: "hostedzone", ResourceId: zone}
			for i := range 11 {
				in.AddTags = append(in.AddTags, types.Tag{Key: new(fmt.Sprint(i)), Value: new("a")})
			}
			s.want(code(s.dns.ChangeTagsForResource(s.ctx, in)), "InvalidInput")
			in.AddTags = in.AddTags[:10]
			must(s.dns.ChangeTagsForResource(s.ctx, in))
			in.AddTags, in.RemoveTagKeys = nil, []string{"0"}
			must(s.dns.ChangeTagsForResource(s.ctx, in))
			one := must(s.dns.ListTagsForResource(s.ctx, &route53.ListTagsForResourceInput{ResourceType: "hostedzone", ResourceId: zone}))
			many := must(s.dns.ListTagsForResources(s.ctx, &route53.ListTagsForResourcesInput{ResourceType: "hostedzone", ResourceIds: []string{path.Base(*zone)}}))
			s.want([]int{len(one.ResourceTagSet.Tags), len(many.ResourceTagSets[0].Tags)}, []int{9, 9})
		},
	}.run(t)
}

func TestRecords(t *testing.T) {
	cases{
		"the SOA has seven fields, and can be changed but not deleted": func(s *site) {
			zone := s.publicZone("example.com")
			fields := strings.Fields(*s.records(zone)[1].ResourceRecords[0].Value)
			s.want(len(fields), 7)
			value := strings.Join(fields[:6], " ") + " 60"
			s.want(s.change(zone, "UPSERT", "example.com", "SOA", value), "")
			s.want(*s.records(zone)[1].ResourceRecords[0].Value, value)
			s.want(s.change(zone, "DELETE", "example.com", "SOA", value), "InvalidChangeBatch")
		},
		"a wildcard is listed escaped, and deleted by either spelling": func(s *site) {
			zone := s.publicZone("example.com")
			for _, spelling := range []string{`*.apps.example.com`, `\052.apps.example.com.`} {
				s.want(s.change(zone, "CREATE", "*.apps.example.com", "A", "192.0.2.1"), "")
				s.want(*s.records(zone)[2].Name, `\052.apps.example.com.`)
				s.want(s.change(zone, "DELETE", spelling, "A", "192.0.2.1"), "")
			}
		},
		"a change must fit what is there": func(s *site) {
			zone := s.publicZone("example.com")
			s.want(s.change(zone, "CREATE", "api.example.com", "A", "192.0.2.1"), "")
			s.want(s.change(zone, "CREATE", "api.example.com", "A", "192.0.2.2"), "InvalidChangeBatch")
			s.want(s.change(zone, "DELETE", "api.example.com", "A", "192.0.2.2"), "InvalidChangeBatch")
			s.want(s.change(zone, "CREATE", "api.badexample.com", "A", "192.0.2.1"), "InvalidChangeBatch")
		},
		"an alias is deleted as it is listed": func(s *site) {
			zone := s.publicZone("example.com")
			send := func(action types.ChangeAction, record types.ResourceRecordSet) {
				must(s.dns.ChangeResourceRecordSets(s.ctx, &route53.ChangeResourceRecordSetsInput{
					HostedZoneId: zone, ChangeBatch: &types.ChangeBatch{Changes: []types.Change{{Action: action, ResourceRecordSet: &record}}},
				}))
			}
			send("CREATE", types.ResourceRecordSet{
				Name: new("api.example.com"), Type: "A", AliasTarget: &types.AliasTarget{DNSName: new("lb.example.org"), HostedZoneId: new("Z1")},
			})
			send("DELETE", s.records(zone)[2])
			s.want(s.count("record"), 0)
		},
	}.run(t)
}
