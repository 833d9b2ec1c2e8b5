package aws

import (
	"context"
	"slices"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	iamtypes "github.com/aws/aws-sdk-go-v2/service/iam/types"

	"github.com/berth-hcp/berth/infra"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

type profile = found[iamtypes.InstanceProfile]

func (l *look) profileName() string { return l.id + "-worker" }

func (l *look) readProfile(ctx context.Context) error {
	read := func(name string, into *profile) func(context.Context) error {
		return func(ctx context.Context) error {
			if name == "" {
				return nil
			}
			out, err := l.iam.GetInstanceProfile(ctx, &iam.GetInstanceProfileInput{InstanceProfileName: &name})
			if err == nil {
				*into = profile{item{id: name, tags: tagsFromIAM(out.InstanceProfile.Tags)}, *out.InstanceProfile}
			}
			return ignoreNotFound(err)
		}
	}
	return together(ctx, read(l.profileName(), &l.profile), read(l.values.InstanceProfile, &l.suppliedProfile))
}

func rolesIn(p profile) []string {
	return mapped(p.is.Roles, func(r iamtypes.Role) string { return sdk.ToString(r.Arn) })
}

func (l *look) drawProfile() {
	if l.values.InstanceProfile != "" {
		l.drawSuppliedProfile()
		return
	}
	worker := l.drawRole(l.roleName(suffixWorker), document(statement{
		Effect: "Allow", Principal: map[string]string{"Service": l.partition.ec2Principal()}, Action: []string{"sts:AssumeRole"},
	}))
	l.drawPolicy(worker, workerGrants)

	n := l.placeProfile()
	has := l.profile.id != "" && slices.Contains(rolesIn(l.profile), worker.ID)
	l.require(n, has, "It does not hold the worker role.", func(ctx context.Context) error {
		if err := l.emptyProfile(ctx); err != nil {
			return err
		}
		err := done(l.iam.AddRoleToInstanceProfile(ctx, &iam.AddRoleToInstanceProfileInput{InstanceProfileName: &n.Name, RoleName: &worker.Name}))
		if failureOf(err).class == classQuota { // the one place is taken, most likely by a call whose reply was lost
			infra.AsProblem(err).Stale = true
		}
		return err
	}, worker)
	l.profileNode = n
}

func (l *look) placeProfile() *infra.Node {
	name := l.profileName()
	n := l.place(l.profile.item, &infra.Node{
		Kind: kindProfile, Name: name, Group: v1alpha1.GroupIdentity,
		Create: func(ctx context.Context) (string, error) {
			if _, err := l.iam.CreateInstanceProfile(ctx, &iam.CreateInstanceProfileInput{InstanceProfileName: &name, Tags: l.newTags(nil).iam()}); err != nil {
				return "", err
			}
			return name, nil
		},
		Delete: func(ctx context.Context) error {
			if err := l.emptyProfile(ctx); err != nil {
				return err
			}
			return gone(l.iam.DeleteInstanceProfile(ctx, &iam.DeleteInstanceProfileInput{InstanceProfileName: &name}))
		},
	})
	l.holding[n] = rolesIn(l.profile)
	l.keepTags(n, l.profile.tags, nil, retagWith(
		func(ctx context.Context, _ string, set tags) error {
			return done(l.iam.TagInstanceProfile(ctx, &iam.TagInstanceProfileInput{InstanceProfileName: &name, Tags: set.iam()}))
		},
		func(ctx context.Context, _ string, keys []string) error {
			return done(l.iam.UntagInstanceProfile(ctx, &iam.UntagInstanceProfileInput{InstanceProfileName: &name, TagKeys: keys}))
		}))
	return n
}

func (l *look) emptyProfile(ctx context.Context) error {
	return each(l.profile.is.Roles, func(r iamtypes.Role) error {
		return gone(l.iam.RemoveRoleFromInstanceProfile(ctx, &iam.RemoveRoleFromInstanceProfileInput{InstanceProfileName: &l.profile.id, RoleName: r.RoleName}))
	})
}

func (l *look) drawSuppliedProfile() {
	name := l.values.InstanceProfile
	if len(l.suppliedProfile.is.Roles) == 0 {
		l.refuseSupplied("platform.aws.instanceProfile", "The account has no instance profile %s with a role in it.", name)
	}
	l.profileNode = l.place(l.suppliedProfile.item, &infra.Node{Kind: kindProfile, Name: name, Group: v1alpha1.GroupIdentity, Supplied: true})
	for _, role := range l.suppliedProfile.is.Roles {
		l.place(item{id: sdk.ToString(role.Arn)}, &infra.Node{Kind: kindRole, Name: sdk.ToString(role.RoleName), Group: v1alpha1.GroupIdentity, Supplied: true})
	}
	if l.profile.id != "" && l.holds(l.profile.item) {
		l.placeProfile().Note = spareNote
	}
}
