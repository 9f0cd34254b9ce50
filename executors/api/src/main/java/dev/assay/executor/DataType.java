package dev.assay.executor;

/** The type of a tensor's elements, named as in safetensors. */
public enum DataType {
    F32(Float.BYTES),
    I64(Long.BYTES);

    private final int bytes;

    DataType(int bytes) {
        this.bytes = bytes;
    }

    public int bytes() {
        return bytes;
    }
}
