package dev.assay.executor.layers;

/** A square that slides over an image. */
public record Window(int kernel, int stride, int padding) {
    /** How many places it takes along a side of the image. */
    int positions(int side) {
        return (side + 2 * padding - kernel) / stride + 1;
    }
}
