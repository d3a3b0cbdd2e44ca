<?xml version="1.0" encoding="UTF-8"?>
<!-- Every Hadoop client in these tests reads this, so none can look for Amazon or for other keys. -->
<configuration>
  <property><name>fs.s3a.endpoint</name><value>http://127.0.0.1:${test.s3.port}</value></property>
  <property><name>fs.s3a.endpoint.region</name><value>us-east-1</value></property>
  <property><name>fs.s3a.path.style.access</name><value>true</value></property>
  <property>
    <name>fs.s3a.aws.credentials.provider</name>
    <value>org.apache.hadoop.fs.s3a.SimpleAWSCredentialsProvider</value>
  </property>
  <property><name>fs.s3a.access.key</name><value>test-key</value></property>
  <property><name>fs.s3a.secret.key</name><value>test-secret</value></property>
  <property><name>fs.s3a.cross.region.access.enabled</name><value>false</value></property>
  <property><name>fs.s3a.input.stream.type</name><value>classic</value></property>
  <!-- So that a small table's listing has several pages. -->
  <property><name>fs.s3a.paging.maximum</name><value>5</value></property>
</configuration>
