# Tests set and read back the permissions and extended attributes that an edit must keep.
apt_install acl attr
