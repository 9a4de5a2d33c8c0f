package yamlfile

import "go.yaml.in/yaml/v3"

// maxAliased bounds the values that aliases may add, so that a small file cannot expand without end.
const maxAliased = 1_000_000

func checkAliases(root Node) error {
	sizes := map[*yaml.Node]int{} // of the anchored values that are complete
	added := 0
	var measure func(node *yaml.Node) (int, error)
	measure = func(node *yaml.Node) (int, error) {
		if node.Kind == yaml.AliasNode {
			size, complete := sizes[node.Alias]
			if !complete {
				return 0, Node{root.file, node}.Errorf("the alias *%s is inside its own anchor", node.Value)
			}
			if added += size; added > maxAliased {
				return 0, Node{root.file, node}.Errorf("aliases expand to more than the limit of %d values", maxAliased)
			}
			return size, nil
		}
		total := 1
		for _, child := range node.Content {
			size, err := measure(child)
			if err != nil {
				return 0, err
			}
			total += size
		}
		if node.Anchor != "" {
			sizes[node] = total
		}
		return total, nil
	}
	_, err := measure(root.yaml)
	return err
}
