/** Datasets that stay on their hosts: what a site tells of its rows, how that is pooled, and the rows it trains on. */
package dev.assay.site;
