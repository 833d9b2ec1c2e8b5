package azurecloud

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v9"
	"github.com/google/uuid"
)

const (
	computeVersion = "2026-04-01"
	diskVersion    = "2026-03-02"
	typeVM         = "Microsoft.Compute/virtualMachines"
	typeDisk       = "Microsoft.Compute/disks"
)

var osDisk = ref{
	path: "properties.storageProfile.osDisk.managedDisk", to: typeDisk, back: "managedBy", sole: "OperationNotAllowed",
	owns: func(vm, _ Object) bool {
		return vm.Text("properties", "storageProfile", "osDisk", "deleteOption") == "Delete"
	},
}

var vmRefs = []ref{
	osDisk,
	{path: "properties.storageProfile.dataDisks.managedDisk", to: typeDisk, back: "managedBy", sole: "OperationNotAllowed"},
	{
		path: "properties.networkProfile.networkInterfaces", to: typeInterface, join: true, back: "properties.virtualMachine", sole: "NicInUse",
		owns: func(_, entry Object) bool { return entry.Text("properties", "deleteOption") == "Delete" },
	},
}

func computeKinds() []*kind {
	compute := func(k kind) *kind {
		k.spell, k.place, k.patchable, k.slowDelete = upperGroup, regional, true, true
		k.busyCode, k.inUseCode = "OperationNotAllowed", "OperationNotAllowed"
		return &k
	}
	return []*kind{
		compute(kind{
			typ: typeDisk, label: "disk", version: diskVersion, model: model[armcompute.Disk],
			names: networkNames, creation: byAccepted, admit: admitDisk, show: showDisk,
		}),
		compute(kind{
			typ: "Microsoft.Compute/snapshots", label: "snapshot", version: diskVersion, model: model[armcompute.Snapshot],
			names: networkNames, creation: byAccepted, admit: admitDisk,
		}),
		compute(kind{
			typ: typeVM, label: "vm", version: computeVersion, model: model[armcompute.VirtualMachine],
			names: regexp.MustCompile(`^[a-zA-Z0-9]([-\w.]{0,62}\w)?$`), creation: byStatus, admit: admitVM, refs: vmRefs,
		}),
	}
}

func admitDisk(t *turn, r, old *resource) *Error {
	if r.text("creationData", "createOption") == "" {
		return invalid("InvalidParameter", "Required parameter 'creationData.createOption' is missing.")
	}
	if source := r.text("creationData", "sourceResourceId"); old == nil && source != "" && t.s.find(source) == nil {
		return missing("NotFound", "The source %s was not found.", source)
	}
	r.set(timestamp(r.created), "timeCreated")
	return t.s.checkZones(r)
}

func showDisk(_ *Subscription, _ *resource, view Object) {
	state := "Unattached"
	if view["managedBy"] != nil {
		state = "Attached"
	}
	view.Set(state, "properties", "diskState")
}

func admitVM(t *turn, r, old *resource) *Error {
	if !slices.ContainsFunc(r.links, func(l link) bool { return l.to == typeInterface }) {
		return invalid("InvalidParameter", "Virtual machine %s needs a network interface.", r.name())
	}
	if r.body.At("properties", "securityProfile", "encryptionAtHost") == true && !t.s.features[strings.ToLower(EncryptionAtHost)] {
		return invalid("InvalidParameter", "The property 'securityProfile.encryptionAtHost' is not valid because the '%s' feature is not enabled for this subscription.", EncryptionAtHost)
	}
	if err := cmp.Or(t.s.checkZones(r), t.s.checkSize(r)); err != nil {
		return err
	}
	for _, u := range t.s.coreUsages(t.s.locationOf(r)) {
		if old == nil && u.number("currentValue") > u.number("limit") {
			return conflict("OperationNotAllowed", "The operation would exceed the approved %s quota of %d.", u.Text("name", "value"), u.number("limit"))
		}
	}
	r.keep(old, "vmId", uuid.NewString())
	r.set(timestamp(r.created), "timeCreated")
	return t.makeOSDisk(r)
}

// makeOSDisk makes the disk that a VM asks to have made from an image.
func (t *turn) makeOSDisk(vm *resource) *Error {
	wanted := vm.body.object("properties", "storageProfile", "osDisk")
	if wanted.Text("createOption") != "FromImage" || wanted.Text("managedDisk", "id") != "" {
		return nil
	}
	wanted.setDefault(vm.name()+"_OSDisk", "name")
	disk, err := t.makeBeside(vm, typeDisk, wanted.Name(), Object{
		"tags":       vm.body.object("tags").clone(),
		"properties": Object{"creationData": Object{"createOption": "FromImage"}, "diskSizeGB": cmp.Or(wanted.number("diskSizeGB"), 30)},
	})
	if err != nil {
		return err
	}
	wanted.Set(disk.id, "managedDisk", "id")
	return t.link(vm, osDisk, wanted.object("managedDisk"))
}
