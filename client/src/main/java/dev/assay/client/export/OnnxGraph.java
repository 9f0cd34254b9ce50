package dev.assay.client.export;

import ai.onnx.proto.OnnxMl.AttributeProto;
import ai.onnx.proto.OnnxMl.GraphProto;
import ai.onnx.proto.OnnxMl.ModelProto;
import ai.onnx.proto.OnnxMl.NodeProto;
import ai.onnx.proto.OnnxMl.TensorProto;
import ai.onnx.proto.OnnxMl.ValueInfoProto;
import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnsafeByteOperations;
import dev.assay.executor.DataType;
import dev.assay.executor.ModelException;
import dev.assay.executor.Tensor;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** An ONNX graph under construction. Each method that makes a value returns its name. */
final class OnnxGraph {
    static final String MACHINE_LEARNING = "ai.onnx.ml";

    // Those of ONNX 1.12, which every runtime of the last years has.
    private static final int FORMAT = 8;
    private static final int OPERATORS = 17;
    private static final int MACHINE_LEARNING_OPERATORS = 2;

    private final GraphProto.Builder graph = GraphProto.newBuilder().setName("assay");
    private final Set<String> names = new HashSet<>();

    /** The shape is that of one row. */
    String input(String name, TensorProto.DataType type, List<Integer> shape, String meaning) {
        names.add(name);
        graph.addInput(describe(name, type, shape).setDocString(meaning));
        return name;
    }

    /** Where an input has the name already, the output's gets an underscore. */
    void output(String wanted, String value, TensorProto.DataType type, List<Integer> shape) {
        String name = unused(wanted);
        graph.addNode(
                NodeProto.newBuilder().setOpType("Identity").addInput(value).addOutput(name));
        graph.addOutput(describe(name, type, shape));
    }

    String apply(String operator, String... inputs) {
        return apply(operator, Map.of(), inputs);
    }

    /** An attribute is an integer, a float, or a list of integers or of strings. */
    String apply(String operator, Map<String, ?> attributes, String... inputs) {
        String output = next();
        NodeProto.Builder node = graph.addNodeBuilder()
                .setOpType(operator)
                .addAllInput(List.of(inputs))
                .addOutput(output);
        if (operator.equals("LabelEncoder")) {
            node.setDomain(MACHINE_LEARNING);
        }
        new TreeMap<>(attributes)
                .forEach((name, value) -> set(node.addAttributeBuilder().setName(name), value));
        return output;
    }

    String toFloat(String value) {
        return apply("Cast", Map.of("to", TensorProto.DataType.FLOAT_VALUE), value);
    }

    String constant(Tensor tensor) {
        return constant(TensorProto.newBuilder()
                .setDataType(
                        tensor.type() == DataType.F32
                                ? TensorProto.DataType.FLOAT_VALUE
                                : TensorProto.DataType.INT64_VALUE)
                .addAllDims(Lists.transform(tensor.shape(), Integer::longValue))
                .setRawData(UnsafeByteOperations.unsafeWrap(tensor.data())));
    }

    String single(float value) {
        return constant(Tensor.ofFloats(List.of(), value));
    }

    String precise(double value) {
        return constant(TensorProto.newBuilder()
                .setDataType(TensorProto.DataType.DOUBLE_VALUE)
                .addDoubleData(value));
    }

    String longs(long... values) {
        return constant(Tensor.ofLongs(List.of(values.length), values));
    }

    String texts(List<String> values) {
        return constant(TensorProto.newBuilder()
                .setDataType(TensorProto.DataType.STRING_VALUE)
                .addDims(values.size())
                .addAllStringData(Lists.transform(values, ByteString::copyFromUtf8)));
    }

    /** Runs a file of {@link Model#toOnnx} on a value. */
    String embed(byte[] file, String value) {
        GraphProto inner;
        try {
            inner = ModelProto.parseFrom(file).getGraph();
        } catch (InvalidProtocolBufferException e) {
            throw new ModelException("What its executor wrote is not ONNX.");
        }
        graph.addNodeBuilder()
                .setOpType("Identity")
                .addInput(value)
                .addOutput(inner.getInput(0).getName());
        graph.addAllInitializer(inner.getInitializerList()).addAllNode(inner.getNodeList());
        return inner.getOutput(0).getName();
    }

    List<String> inputs() {
        return Lists.transform(graph.getInputList(), ValueInfoProto::getName);
    }

    List<String> outputs() {
        return Lists.transform(graph.getOutputList(), ValueInfoProto::getName);
    }

    byte[] file(Map<String, String> metadata) {
        ModelProto.Builder model = ModelProto.newBuilder()
                .setIrVersion(FORMAT)
                .setProducerName("Assay")
                .setGraph(graph);
        model.addOpsetImportBuilder().setDomain("").setVersion(OPERATORS);
        if (graph.getNodeList().stream().anyMatch(node -> node.getDomain().equals(MACHINE_LEARNING))) {
            model.addOpsetImportBuilder().setDomain(MACHINE_LEARNING).setVersion(MACHINE_LEARNING_OPERATORS);
        }
        new TreeMap<>(metadata)
                .forEach((key, value) ->
                        model.addMetadataPropsBuilder().setKey(key).setValue(value));
        return model.build().toByteArray();
    }

    private String constant(TensorProto.Builder tensor) {
        graph.addInitializer(tensor.setName(next()));
        return tensor.getName();
    }

    private String next() {
        return unused("assay//" + names.size());
    }

    private String unused(String wanted) {
        return names.add(wanted) ? wanted : unused(wanted + "_");
    }

    private static ValueInfoProto.Builder describe(String name, TensorProto.DataType type, List<Integer> shape) {
        ValueInfoProto.Builder value = ValueInfoProto.newBuilder().setName(name);
        var axes = value.getTypeBuilder()
                .getTensorTypeBuilder()
                .setElemType(type.getNumber())
                .getShapeBuilder();
        axes.addDimBuilder().setDimParam("rows");
        shape.forEach(size -> axes.addDimBuilder().setDimValue(size));
        return value;
    }

    private static void set(AttributeProto.Builder attribute, Object value) {
        if (value instanceof Integer whole) {
            attribute.setType(AttributeProto.AttributeType.INT).setI(whole);
        } else if (value instanceof Float real) {
            attribute.setType(AttributeProto.AttributeType.FLOAT).setF(real);
        } else {
            for (Object item : (Iterable<?>) value) {
                if (item instanceof Integer whole) {
                    attribute.setType(AttributeProto.AttributeType.INTS).addInts(whole);
                } else {
                    attribute
                            .setType(AttributeProto.AttributeType.STRINGS)
                            .addStrings(ByteString.copyFromUtf8(item.toString()));
                }
            }
        }
    }
}
