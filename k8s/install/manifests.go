// Package install holds what Berth needs on a hub, and prints or applies it.
package install

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"text/template"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/yaml"
)

var (
	//go:embed crds/hypershift.openshift.io_hostedclusterinfrastructure.yaml
	crd string
	//go:embed rbac.yaml
	ownRights string
	//go:embed roles.yaml
	rolesToBind string
)

// Options choose the manifests.
type Options struct {
	// Namespace is where Berth's service account and its leader's Lease live.
	Namespace string
	CRDsOnly  bool
}

// Manifests returns the objects to install, in the order to apply them.
func Manifests(options Options) ([]*unstructured.Unstructured, error) {
	text := bytes.NewBufferString(crd)
	if !options.CRDsOnly {
		if len(validation.IsDNS1123Label(options.Namespace)) > 0 {
			return nil, fmt.Errorf("%q cannot be the name of a namespace", options.Namespace)
		}
		rest := template.Must(template.New("").Parse("\n---\n" + ownRights + "\n---\n" + rolesToBind))
		if err := rest.Execute(text, options); err != nil {
			return nil, err
		}
	}
	var objects []*unstructured.Unstructured
	for decoder := utilyaml.NewYAMLToJSONDecoder(text); ; {
		object := &unstructured.Unstructured{}
		if err := decoder.Decode(object); errors.Is(err, io.EOF) {
			return objects, nil
		} else if err != nil {
			return nil, fmt.Errorf("read the embedded manifests: %w", err)
		}
		object.SetLabels(map[string]string{"app.kubernetes.io/name": "berth"})
		objects = append(objects, object)
	}
}

// Render writes objects as one YAML stream.
func Render(w io.Writer, objects []*unstructured.Unstructured) error {
	for _, object := range objects {
		text, err := yaml.Marshal(object)
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintf(w, "---\n%s", text); err != nil {
			return err
		}
	}
	return nil
}
