package dev.assay.executor;

import java.util.Collections;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.TreeMap;

/** Tensors by name. They iterate in the order of their names, however they were put together. */
public record Tensors(Map<String, Tensor> byName) {
    public static final Tensors EMPTY = new Tensors(Map.of());

    public Tensors {
        byName = Collections.unmodifiableMap(new TreeMap<>(byName));
    }

    public Tensor get(String name) {
        Tensor tensor = byName.get(name);
        if (tensor == null) {
            throw new NoSuchElementException("there is no tensor named " + name);
        }
        return tensor;
    }

    /** Whether both have the same names, types and shapes. */
    public boolean hasLayoutOf(Tensors other) {
        return byName.keySet().equals(other.byName.keySet())
                && byName.keySet().stream()
                        .allMatch(name -> get(name).type() == other.get(name).type()
                                && get(name).shape().equals(other.get(name).shape()));
    }
}
