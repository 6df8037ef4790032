<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-onnx">
    <comment>ONNX model</comment>
    <icon name="opscope"/>
    <glob pattern="*.onnx"/>
  </mime-type>
  <mime-type type="text/x-opscope-query">
    <comment>Opscope query</comment>
    <sub-class-of type="text/plain"/>
    <icon name="opscope"/>
    <glob pattern="*.opq"/>
  </mime-type>
  <mime-type type="application/x-opscope-view">
    <comment>Opscope view</comment>
    <sub-class-of type="application/json"/>
    <icon name="opscope"/>
    <glob pattern="*.opv"/>
  </mime-type>
</mime-info>
