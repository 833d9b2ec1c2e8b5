package aws

import (
	"context"
	"slices"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

func (l *look) readVolumes(ctx context.Context) error {
	list, err := pages(ctx, ec2.NewDescribeVolumesPaginator(l.ec2, &ec2.DescribeVolumesInput{Filters: l.withClusterTag()}),
		func(p *ec2.DescribeVolumesOutput) []ec2types.Volume {
			return where(p.Volumes, func(v ec2types.Volume) bool { return !inState(v.State, "deleting", "deleted") })
		})
	volumes, err := identified(list, err, func(v ec2types.Volume) (*string, []ec2types.Tag) { return v.VolumeId, v.Tags })
	l.volumes = ofCluster(l, volumes)
	return err
}

func (l *look) readSnapshots(ctx context.Context) error {
	in := &ec2.DescribeSnapshotsInput{OwnerIds: []string{"self"}, Filters: l.withClusterTag()}
	list, err := pages(ctx, ec2.NewDescribeSnapshotsPaginator(l.ec2, in), func(p *ec2.DescribeSnapshotsOutput) []ec2types.Snapshot { return p.Snapshots })
	snapshots, err := identified(list, err, func(s ec2types.Snapshot) (*string, []ec2types.Tag) { return s.SnapshotId, s.Tags })
	l.snapshots = where(ofCluster(l, snapshots), func(s found[ec2types.Snapshot]) bool { return !isBackup(s.item) })
	return err
}

// isBackup reports whether one of AWS's backup services made a snapshot, and merely copied the volume's tags.
func isBackup(snapshot item) bool {
	return snapshot.tags["aws:backup:source-resource"] != "" || snapshot.tags["aws:dlm:lifecycle-policy-id"] != ""
}

func (l *look) drawVolumes() {
	goesWithMachine := func(a ec2types.VolumeAttachment) bool {
		return sdk.ToBool(a.DeleteOnTermination) && l.nodes[sdk.ToString(a.InstanceId)] != nil
	}
	for _, volume := range l.volumes {
		if slices.ContainsFunc(volume.is.Attachments, goesWithMachine) {
			continue
		}
		l.leftover(kindVolume, volume.item, func(ctx context.Context) error {
			return gone(l.ec2.DeleteVolume(ctx, &ec2.DeleteVolumeInput{VolumeId: &volume.id}))
		}).Unexplained = !l.Explains(volume.id, sdk.ToTime(volume.is.CreateTime))
		for _, a := range volume.is.Attachments {
			l.machineUses(sdk.ToString(a.InstanceId), volume.id)
		}
	}
	for _, snapshot := range l.snapshots {
		l.leftover(kindSnapshot, snapshot.item, func(ctx context.Context) error {
			return gone(l.ec2.DeleteSnapshot(ctx, &ec2.DeleteSnapshotInput{SnapshotId: &snapshot.id}))
		}).Unexplained = !l.Explains(snapshot.id, sdk.ToTime(snapshot.is.StartTime))
	}
}

// machineUses notes what a machine holds, be it the cluster's or someone else's.
func (l *look) machineUses(id string, holds ...string) {
	if n := l.nodes[id]; n != nil {
		l.holding[n] = append(l.holding[n], holds...)
	} else if id != "" {
		l.obstacle(kindMachine, item{id: id}, holds...)
	}
}
